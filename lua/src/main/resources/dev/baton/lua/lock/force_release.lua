-- Ends every lease on a lock, and serves the line.
--
-- KEYS   the holders, the line, the receipt
-- ARGV   the client
-- Reply  1 if there was a lease, or 0
-- @include include/once
-- @include lock/include/holders
-- @include lock/include/line
local live, crowded = live_holders()
reply[3] = (live[1] or crowded and latest > now) and 1 or 0
redis.call('UNLINK', KEYS[1])
summary = nil
forget(used)
serve()
save()
record(reply)
return reply
