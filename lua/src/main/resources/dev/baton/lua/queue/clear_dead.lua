-- Redrives or removes some of the oldest dead letters.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   'redrive' or 'purge'; the latest time of death, in microseconds, or 0 for now
-- Reply  how many it took, and that time
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
local MOST_CLEARED = '100'

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local queue = open_queue(KEYS, now)
local action, latest = ARGV[4], ARGV[5] + 0
latest = latest > 0 and latest or now
local numbers = redis.call('ZRANGEBYSCORE', queue.dead, '-inf', digits(latest), 'LIMIT', '0', MOST_CLEARED)
for _, number in ipairs(numbers) do
  local message = read_message(queue, number)
  if message and action == 'redrive' then
    redrive(queue, message)
  elseif message then
    end_message(queue, message, ENDED_PURGED)
  else
    discard_remains(queue, number)
  end
end
if numbers[1] and action == 'redrive' then
  wake_polls(queue, #numbers)
end
expire_if_empty(queue)

local reply = {OK, now, #numbers, latest}
save_receipt(reply)
return reply
