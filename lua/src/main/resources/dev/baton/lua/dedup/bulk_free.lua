-- Frees keys of a bulk deduplicator.
--
-- KEYS   the two hashes of each bucket; the receipt
-- ARGV   the claim that a key must have, or '' for any; how many digests each bucket has; the digests
-- Reply  nothing more
-- @include include/envelope
-- @include include/receipt
-- @include dedup/include/bucket
local FIRST_COUNT = 5

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local claim, removals = ARGV[4], {}
for _, bucket in ipairs(read_buckets(KEYS, ARGV, FIRST_COUNT)) do
  for _, hash in ipairs(bucket.hashes) do
    local digests = {}
    for i, entry in ipairs(redis.call('HMGET', hash, unpack(ARGV, bucket.first, bucket.last))) do
      if entry and (claim == '' or select(2, parse_entry(entry)) == claim) then
        digests[#digests + 1] = ARGV[bucket.first + i - 1]
      end
    end
    removals[#removals + 1] = #digests > 0 and {hash = hash, digests = digests} or nil
  end
end

for _, removal in ipairs(removals) do
  redis.call('HDEL', removal.hash, unpack(removal.digests))
end
save_receipt({OK, now})
return {OK, now}
