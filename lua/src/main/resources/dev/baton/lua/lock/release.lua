-- Ends a request, whether it holds the lock, waits for it or has yet to arrive, and serves the line.
--
-- KEYS   the holders, the line, the request's ticket
-- ARGV   id, weight, capacity
-- Reply  1 if the request held the lock up to its first release, or 0
-- @include lock/include/line

local id = ARGV[4]
local holder = parse_holder(redis.call('HGET', KEYS[1], id))
local held = holder and holder.expiry > now or redis.call('GET', KEYS[3]) == 'released'

redis.call('HDEL', KEYS[1], id)
if holder then
  forget(holder)
elseif head[1] and redis.call('ZREM', KEYS[2], table.concat(ARGV, ' ', 4, 6)) == 1 then
  head = redis.call('ZRANGE', KEYS[2], '0', '0', 'WITHSCORES')
end
redis.call('SET', KEYS[3], held and 'released' or 'withdrawn', 'PXAT', ARGV[3])
serve()
save()

reply[3] = held and 1 or 0
return reply
