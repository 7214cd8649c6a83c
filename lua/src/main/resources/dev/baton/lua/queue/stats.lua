-- Counts a queue's messages.
--
-- KEYS   the queue's keys
-- Reply  ready, delayed, in flight, dead, how long the oldest has been due, 1 if it is paused or 0, and the
--        stored limits on attempts and on a group, each 0 if there is none
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/queue
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue = open_queue(KEYS, now)
local oldest = queue.millis

-- Counts the members whose time has come, where a score is `base` and a time.
local function count_due(key, base)
  local from, to = digits(base), digits(base + queue.millis)
  local first = redis.call('ZRANGEBYSCORE', key, from, to, 'WITHSCORES', 'LIMIT', '0', '1')[2]
  if not first then
    return 0
  end
  oldest = math.min(oldest, first - base)
  return redis.call('ZCOUNT', key, from, to)
end

local ready, timed_out = 0, count_due(queue.taken, 0)
for band = 0, queue.is_upgraded and LAST_BAND or HIGHEST_PRIORITY do
  ready = ready + count_due(queue.due, band * BAND)
end
return {
  OK, now, ready + timed_out, queue.due_count - ready, queue.taken_count - timed_out, queue.dead_count,
  queue.millis - oldest, queue.is_paused and 1 or 0, queue.most_attempts, queue.group_cap,
}
