"""What surrounds the views: menus, files, the status bar and dialogs."""
