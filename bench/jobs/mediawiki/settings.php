<?php
// What the benchmarks add to the settings that the installer writes.

// It answers at whichever address it is asked, so that a proxy can stand before it.
$wgServer = 'http://' . ($_SERVER['HTTP_HOST'] ?? '127.0.0.1');
$wgCacheDirectory = "$wgSQLiteDataDir/cache";
$wgPingback = false;
$wgEnableEmail = false;
// Work that is left for later would change the tables during some other job.
$wgJobRunRate = 0;
// This gives an edit that the wiki itself refuses.
$wgSpamRegex = ['/cheap pills/'];
// A user who has edited before has closed the editor's welcome.
$wgVisualEditorShowBetaWelcome = false;
