-- Moves a schedule's next tick on, and sends its message if that tick has come. Whoever moves the tick sends, so each
-- tick has one message, also beside version 0.1.
--
-- KEYS   the queue's keys, the schedule's next tick, the directory of schedules
-- ARGV   the schedule's name, the caller's fingerprint; the next tick as the caller has read it, and when it did; the
--        tick to store; the tick to send the message for; the message's heading and body. A tick of 0 stands for none
-- Reply  1 if it stored the tick, or 0
-- @include include/directory
-- @include include/envelope
-- @include include/values
-- @include queue/include/additions
-- @include queue/include/messages
-- @include queue/include/new_message
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/schedules
-- @include queue/include/send_answers
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local queue, tick_key = open_queue(KEYS, now), KEYS[QUEUE_KEYS + 1]
local schedules, name, fingerprint = open_directory(KEYS, QUEUE_KEYS + 2, now), ARGV[4], ARGV[5]
local seen, seen_at, following, owed = ARGV[6] + 0, ARGV[7] + 0, ARGV[8] + 0, ARGV[9] + 0
local entry = read_schedule(schedules, name)

local has_come = seen ~= NO_TICK and seen <= math.min(seen_at, queue.millis)
-- Otherwise it sets a first tick, or replaces a changed schedule's. If it is late, another may have sent that tick.
local is_in_time = following == NO_TICK or following > queue.millis
if entry.fingerprint ~= fingerprint or read_tick(tick_key) ~= seen or not (has_come or is_in_time) then
  return {OK, now, 0}
end

local sends, heading, body = has_come and owed ~= NO_TICK, ARGV[10], ARGV[11]
local id = sends and parse_heading(queue, heading).id or ''
local number = id ~= '' and redis.call('HGET', queue.names, id)
local dead_run = number and redis.call('ZSCORE', queue.dead, number) and read_message(queue, number)
local additions = new_additions(queue)

redis.call('SET', tick_key, digits(following), 'PXAT', digits(math.max(following, queue.millis) + KEPT_AFTER_TICK))
if dead_run then
  -- One run that has died must not stop all that follow it.
  dead_run.state = DEAD
  give_up_id(queue, dead_run)
  redis.call('HDEL', queue.names, id)
end
if sends and add_message(queue, additions, heading, body, math.huge) ~= DUPLICATE then
  entry.last = owed
end
save_additions(queue, additions)
entry.next = following
write_schedule(schedules, name, entry)
return {OK, now, 1}
