-- Redrives or removes some of the oldest dead letters, or those that the caller has chosen.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   'redrive' or 'purge'; the latest time of death, in microseconds, or 0 for now; then for each that is chosen,
--        if any are: its number, and its time of death as the caller has read it, or 0 if it had just expired
-- Reply  how many it took, and that time
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
local MOST_CLEARED = '100'
-- A plain dead letter is one unit of work. A group and a stack trace add to that, and so fewer of those are taken.
local MOST_WORK = 100
local WORK_OF_A_GROUP = 2
local ERROR_BYTES_IN_A_UNIT = 4096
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
-- This removes nothing, and lets the receipt be saved when memory is full.
redis.call('ZREM', queue.dead, '')
for i = FIRST_CHOSEN, #ARGV, 2 do
  local died_at = redis.call('ZSCORE', queue.dead, ARGV[i])
  local expired = ARGV[i + 1] == '0' and read_message(queue, ARGV[i])
  if died_at and died_at + 0 == ARGV[i + 1] + 0 then
    append(numbers, ARGV[i])
  elseif expired and expired.expires ~= NO_EXPIRY and end_if_expired(queue, expired) == DEAD then
    -- A redrive would have removed its time to live, so it has been dead ever since.
    append(numbers, ARGV[i])
  end
end

local cleared, work = 0, 0
for _, number in ipairs(numbers) do
  if work >= MOST_WORK and not ARGV[FIRST_CHOSEN] then
    break
  end
  local message = read_message(queue, number)
  cleared, work = cleared + 1, work + 1
  if message then
    work = work + (extra(message, 'group') and WORK_OF_A_GROUP or 0) + #message.error / ERROR_BYTES_IN_A_UNIT
  end
  if message and action == 'redrive' then
    redrive(queue, message)
  elseif message then
    end_message(queue, message, ENDED_PURGED)
  else
    discard_remains(queue, number)
  end
end
if numbers[1] and action == 'redrive' then
  wake_polls(queue, cleared)
end
expire_if_empty(queue)

local reply = {OK, now, cleared, latest}
save_receipt(reply)
return reply
