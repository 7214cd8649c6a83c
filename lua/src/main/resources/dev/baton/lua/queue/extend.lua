-- Hides messages in flight for longer.
--
-- KEYS   the queue's keys
-- ARGV   for each delivery: the message's number, the claim, the time from now
-- Reply  for each delivery: 1, or 0 if it is stale
-- @include include/envelope
-- @include include/values
-- @include queue/include/groups
-- @include queue/include/queue
-- @include queue/include/record
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local queue, reply = open_queue(KEYS, now), {OK, now}
for i = FIRST_ARGUMENT, #ARGV, 3 do
  local message, claim, hidden_until = read_message(queue, ARGV[i]), ARGV[i + 1], time_after(queue, ARGV[i + 2] + 0)
  -- It may have timed out and be due again, with nobody having claimed it yet. Then another message may have taken its
  -- slot in its group.
  local group = message and extra(message, 'group')
  local is_current = message and message.claim == claim and (not group or resume_in_group(queue, message, group))
  if is_current then
    redis.call('ZREM', queue.due, message.number)
    redis.call('ZADD', queue.taken, 'GT', digits(hidden_until), message.number)
  end
  reply[#reply + 1] = is_current and 1 or 0
end
return reply
