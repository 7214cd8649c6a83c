-- Forgets a declarer whose registration is closed. Its schedule stays.
--
-- KEYS   the schedule's next tick, the directory of schedules, the directory of declarers
-- ARGV   the fingerprint, the declarer's id
-- Reply  nothing more
-- @include include/directory
-- @include include/envelope
-- @include queue/include/schedules
local now = server_time()
forget_names(open_directory(KEYS, 2 + DIRECTORY_KEYS, now), {declarer_name(ARGV[4], ARGV[5])})
return {OK, now}
