-- Stores the progress that consumers report, in their messages' records.
--
-- KEYS   the queue's keys
-- ARGV   for each report: the message's number, the claim, a sequence number, "<percent> <note>"
-- Reply  for each report: 1, or 0 if its delivery is stale
--
-- The extra `reported` is "<sequence number> <claim>" of the latest report, so that a late one is passed over.
-- @include include/envelope
-- @include include/values
-- @include queue/include/queue
-- @include queue/include/record
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local queue, reply = open_queue(KEYS, now), {OK, now}
-- This removes nothing, and lets a handler go on when memory is full, so that its queue can drain.
redis.call('HDEL', queue.records, '')
for i = FIRST_ARGUMENT, #ARGV, 4 do
  local message, claim, sequence = read_message(queue, ARGV[i]), ARGV[i + 1], ARGV[i + 2]
  local is_current = message and message.claim == claim
  if is_current then
    local last_sequence, last_claim = string.match(extra(message, 'reported') or '', '^(%d+) (.*)$')
    if last_claim ~= claim or last_sequence + 0 < sequence + 0 then
      set_extra(message, 'progress', ARGV[i + 3])
      set_extra(message, 'reported', sequence .. ' ' .. claim)
      write_message(queue, message)
    end
  end
  append(reply, is_current and 1 or 0)
end
return reply
