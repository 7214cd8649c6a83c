-- Redrives or removes some of the oldest dead letters, or those that the caller has chosen.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   'redrive' or 'purge'; the latest time of death, in microseconds, or 0 for now; then for each that is chosen,
--        if any are: its number, and its time of death as the caller has read it
-- Reply  how many it took, and that time
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
local MOST_CLEARED = '100'
local FIRST_CHOSEN = 6

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local queue = open_queue(KEYS, now)
local action, latest = ARGV[4], ARGV[5] + 0
latest = latest > 0 and latest or now
local numbers = ARGV[FIRST_CHOSEN] and {}
  or redis.call('ZRANGEBYSCORE', queue.dead, '-inf', digits(latest), 'LIMIT', '0', MOST_CLEARED)
for i = FIRST_CHOSEN, #ARGV, 2 do
  local died_at = redis.call('ZSCORE', queue.dead, ARGV[i])
  if died_at and died_at + 0 == ARGV[i + 1] + 0 then
    append(numbers, ARGV[i])
  end
end
-- This removes nothing, and lets the receipt be saved when memory is full.
redis.call('ZREM', queue.dead, '')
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
