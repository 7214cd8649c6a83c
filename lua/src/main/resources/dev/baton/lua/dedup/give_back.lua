-- Frees a deduplicator's key if it still holds a claim whose caller never heard of it. It may run twice, or late, since
-- whoever takes the key next writes another claim.
--
-- KEYS   the key
-- ARGV   the claim
-- Reply  nothing more
-- @include include/envelope
-- @include dedup/include/record
local now = server_time()
if check_call(now) == UNEXPECTED_SERVER then
  return {UNEXPECTED_SERVER, now}
end

local stored = redis.call('GET', KEYS[1])
if stored and parse_record(stored).claim == ARGV[4] then
  redis.call('UNLINK', KEYS[1])
end
return {OK, now}
