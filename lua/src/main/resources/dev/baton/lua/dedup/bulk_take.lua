-- Takes those keys of a bulk deduplicator that are free.
--
-- KEYS   the newer and the older hash of each bucket; the receipt
-- ARGV   the claim; the window in milliseconds; the client's earlier claims whose callers never heard of them, parted
--        by spaces; how many digests each bucket has; the digests, no two alike
-- Reply  a string with a character for each digest: 1 if this call has taken it, and 0 if not
-- @include include/envelope
-- @include include/receipt
-- @include dedup/include/bucket
local FIRST_COUNT = 7

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local now_ms, window, orphans = math.floor(now / 1e3), ARGV[5] + 0, ' ' .. ARGV[6] .. ' '
local new_entry = format_entry(now_ms + window, ARGV[4])

-- Whether an entry keeps its key from being taken. Most entries of a call are alike, so each is parsed once.
local holds = setmetatable({[false] = false}, {__index = function(known, entry)
  local expiry, claim = parse_entry(entry)
  known[entry] = expiry > now_ms and not string.find(orphans, ' ' .. claim .. ' ', 1, true)
  return known[entry]
end})

local buckets, flags, checked = read_buckets(KEYS, ARGV, FIRST_COUNT), {}, 0
for _, bucket in ipairs(buckets) do
  local newer = redis.call('HMGET', bucket.newer, unpack(ARGV, bucket.first, bucket.last))
  local older = redis.call('HMGET', bucket.older, unpack(ARGV, bucket.first, bucket.last))
  local writes, size = {}, 0
  for i = 1, #newer do
    if holds[newer[i]] or holds[older[i]] then
      flags[checked + i] = '0'
    else
      flags[checked + i] = '1'
      writes[size + 1], writes[size + 2], size = ARGV[bucket.first + i - 1], new_entry, size + 2
    end
  end
  bucket.writes, checked = writes, checked + #newer
end

local reply = {OK, now, table.concat(flags)}
save_receipt(reply)
for _, bucket in ipairs(buckets) do
  if #bucket.writes > 0 then
    redis.call('HSET', bucket.newer, unpack(bucket.writes))
    keep_bucket(bucket, window)
  end
end
return reply
