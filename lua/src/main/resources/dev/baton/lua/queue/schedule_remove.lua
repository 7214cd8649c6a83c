-- Removes a schedule, and leaves a note that stops those who have declared it so far.
--
-- KEYS   the schedule's next tick, the directory of schedules, the directory of declarers, the receipt
-- ARGV   the schedule's name
-- Reply  1 if there was such a schedule, or 0
-- @include include/directory
-- @include include/envelope
-- @include include/receipt
-- @include queue/include/schedules
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local schedules, name = open_directory(KEYS, 2, now), ARGV[4]
local entry = read_schedule(schedules, name)
-- One that only version 0.1 has declared has a tick, and no entry.
local existed = redis.call('UNLINK', KEYS[1]) == 1 or entry.fingerprint ~= NO_DEFINITION
if existed then
  local note = no_schedule()
  note.removed = math.max(now, entry.rank, entry.removed)
  forget_ended(schedules)
  write_schedule(schedules, name, note)
end

local reply = {OK, now, existed and 1 or 0}
save_receipt(reply)
return reply
