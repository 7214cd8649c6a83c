-- Has a lease last for at least another term, unless it has run out. A handed grant gets exactly that.
--
-- KEYS   the holders
-- ARGV   id, term, minimum hold
-- Reply  the end of that term; or 0 if the lease is gone, or -1 if it was revoked
-- @runs-while-migrating
-- @include include/envelope
-- @include lock/include/renewing
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end
return {OK, now, renew_lease(KEYS[1], ARGV[4], ARGV[5] + 0, ARGV[6], now)}
