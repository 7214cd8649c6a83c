-- Reads how many attempts have completed and failed in each of the latest intervals.
--
-- KEYS   the queue's keys
-- ARGV   how many milliseconds to go back, an hour at most
-- Reply  the length of an interval, when the first starts, how many there are; then for each: completed, failed
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/queue
-- @include queue/include/throughput
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue = open_queue(KEYS, now)
local first, last, fields = interval_at(queue.millis - ARGV[4]), interval_at(queue.millis), {}
for interval = first, last do
  append(fields, COMPLETED .. digits(interval), FAILED .. digits(interval))
end

local reply = {OK, now, INTERVAL_MILLIS, first * INTERVAL_MILLIS, last - first + 1}
for _, count in ipairs(redis.call('HMGET', queue.throughput, unpack(fields))) do
  append(reply, tonumber(count) or 0)
end
return reply
