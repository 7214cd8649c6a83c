-- Counts a queue's messages.
--
-- KEYS   the queue's keys
-- Reply  ready, delayed, in flight, dead, how long the oldest outside the paused groups has been due, 1 if it is
--        paused or 0, and the stored limits on attempts and on a group, each 0 if there is none
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/lag
-- @include queue/include/queue
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue = open_queue(KEYS, now)
local timed_out = redis.call('ZCOUNT', queue.taken, '-inf', digits(queue.millis))
local ready, oldest, group_bands = 0, oldest_timed_out(queue), {}
for band = 0, queue.is_upgraded and LAST_BAND or HIGHEST_PRIORITY do
  local base = band * BAND
  local from, to = digits(base), digits(base + queue.millis)
  local due_count = redis.call('ZCOUNT', queue.due, from, to)
  ready = ready + due_count
  if due_count > 0 and band >= HEAD_BAND then
    append(group_bands, {base = base, due_count = due_count})
  elseif due_count > 0 then
    local first = redis.call('ZRANGEBYSCORE', queue.due, from, to, 'WITHSCORES', 'LIMIT', '0', '1')[2]
    oldest = math.min(oldest, first - base)
  end
end
oldest = math.min(oldest, oldest_in_groups(queue, group_bands))
return {
  OK, now, ready + timed_out, queue.due_count - ready, queue.taken_count - timed_out, queue.dead_count,
  queue.millis - oldest, queue.is_paused and 1 or 0, queue.most_attempts, queue.group_cap,
}
