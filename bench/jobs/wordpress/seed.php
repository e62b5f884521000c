<?php
// Sixty posts, which fill three pages of their list, and two more in the trash.

define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
function wp_new_blog_notification() {}
require 'site/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

// The installer would ask the site for a page, to choose the form of its addresses.
add_filter('pre_http_request', fn () => new WP_Error('offline'));
$admin = wp_install('Plant', 'admin', 'admin@example.org', false, '', getenv('BENCH_PASSWORD'))['user_id'];
update_option('show_avatars', 0);
// A user who has written before has closed the editor's welcome.
update_user_meta($admin, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => gmdate('c')]);
wp_delete_post(1, true);

$publish = fn ($title, $day) => wp_insert_post([
    'post_title' => $title, 'post_content' => 'All is well.', 'post_status' => 'publish', 'post_author' => $admin,
    'post_date' => gmdate('Y-m-d H:i:s', strtotime("2020-06-01 -$day days")),
]);
foreach (range(1, 60) as $number) $publish("Bulletin $number", $number);
foreach (['Old notice', 'Old menu'] as $title) wp_trash_post($publish($title, 0));
