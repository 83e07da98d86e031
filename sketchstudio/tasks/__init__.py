"""What a user asks for: functions of a collection, options and progress."""
