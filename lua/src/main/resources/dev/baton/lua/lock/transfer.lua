-- Moves a lease, with its token, to a new request that weighs no more: to import it, or to downgrade it.
--
-- KEYS   the holders, the line, the new request's ticket
-- ARGV   the new request, the old id, the least term that it has left
-- Reply  the token, the expiry and the time of the grant; or 0, 0, 0 if the lease has ended
-- @include include/deadline
-- @include lock/include/line
local id, weight, _, label = parse_request(ARGV[4])
local old = parse_holder(redis.call('HGET', KEYS[1], ARGV[5]))
local first = redis.call('SET', KEYS[3], 'asked', 'NX', 'PXAT', ARGV[3])
if first and old and old.expiry > now and weight <= old.weight then
  redis.call('HDEL', KEYS[1], ARGV[5])
  used = used - old.weight + weight
  old.weight, old.label, old.handed, old.expiry = weight, label, false, math.max(old.expiry, now + ARGV[6])
  put_holder(id, old)
  serve()
  save()
end
local holder = parse_holder(redis.call('HGET', KEYS[1], id))
if holder and holder.expiry > now then
  return {0, now, holder.token, holder.expiry, holder.since}
end
return {0, now, 0, 0, 0}
