-- Redrives or removes some of the oldest dead letters.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   'redrive' or 'purge'; the latest time of death, in microseconds, or 0 for now
-- Reply  how many it took, and that time
-- @include include/once
-- @include queue/include/messages
local action, latest = take(), tonumber(take())
latest = latest > 0 and latest or now
local numbers = redis.call('ZRANGEBYSCORE', dead, '-inf', int(latest), 'LIMIT', '0', '100')
for _, number in ipairs(numbers) do
  local message = load(number)
  if message and action == 'redrive' then
    revive(message)
  else
    remove(number, message and message.id or '')
  end
end
if numbers[1] and action == 'redrive' then
  wake_polls(#numbers)
end
tidy()
answer(#numbers, latest)
record(reply)
return reply
