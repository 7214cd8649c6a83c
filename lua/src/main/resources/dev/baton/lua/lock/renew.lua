-- Starts a holder's term again, unless it has run out.
--
-- KEYS   the holders
-- ARGV   id, term
-- Reply  the new expiry, or 0 if the lease is lost
-- @include include/deadline
-- @include lock/include/state

local id = ARGV[4]
local holder = parse_holder(redis.call('HGET', KEYS[1], id))
reply[3] = 0
if holder and holder.expiry > now then
  reply[3] = now + tonumber(ARGV[5])
  -- A script that starts with a removal may go on when memory is full.
  redis.call('HDEL', KEYS[1], id)
  put_holder(id, holder.token, reply[3], holder.weight, false)
  save()
end
return reply
