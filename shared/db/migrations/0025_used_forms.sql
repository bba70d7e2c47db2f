-- The forms that a session has sent and may not send again, as a reload of the result would.
ALTER TABLE operator_sessions ADD used_forms text[] NOT NULL DEFAULT '{}';
