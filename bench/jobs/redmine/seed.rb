# One project with sixty issues, which fill three pages of its list.

# A job in another thread would find SQLite locked.
ActiveJob::Base.queue_adapter = :inline
Redmine::DefaultData::Loader.load('en')
Setting.notified_events = []

admin = User.find_by!(login: 'admin')
admin.update!(password: ENV.fetch('BENCH_PASSWORD'), must_change_passwd: false)
project = Project.create!(name: 'Plant', identifier: 'plant')
Member.create!(project: project, user: admin, roles: [Role.givable.first])
1.upto(60) do |number|
  Issue.create!(project: project, tracker: Tracker.first, author: admin, subject: "Check pump #{number}")
end
