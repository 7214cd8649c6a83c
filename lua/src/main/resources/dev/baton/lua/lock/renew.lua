-- Has a lease last for at least another term, unless it has run out. A handed grant gets exactly that.
--
-- KEYS   the holders
-- ARGV   id, term, minimum hold
-- Reply  the end of that term, or 0 if the lease is lost
-- @include include/deadline
-- @include lock/include/state
local id = ARGV[4]
local holder = parse_holder(redis.call('HGET', KEYS[1], id))
reply[3] = 0
if holder and holder.expiry > now then
  reply[3] = now + ARGV[5]
  holder.expiry = math.max(reply[3], holder.handed and 0 or holder.expiry, holder.since + ARGV[6])
  holder.handed = false
  -- A script that starts with a removal may go on when memory is full.
  redis.call('HDEL', KEYS[1], id)
  put_holder(id, holder)
  save()
end
return reply
