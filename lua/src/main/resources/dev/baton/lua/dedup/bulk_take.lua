-- Takes those keys of a bulk deduplicator that are free.
--
-- KEYS   the two hashes of each bucket; the receipt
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
local holds = setmetatable({}, {__index = function(known, entry)
  local expiry, claim = parse_entry(entry)
  known[entry] = expiry > now_ms and not string.find(orphans, ' ' .. claim .. ' ', 1, true)
  return known[entry]
end})

-- Returns a hash's entries for the digests from `first` to `last`, or none if there is no such hash.
local function read_entries(hash, first, last)
  return redis.call('EXISTS', hash) == 1 and redis.call('HMGET', hash, unpack(ARGV, first, last)) or {}
end

local buckets, flags, checked, digests = read_buckets(KEYS, ARGV, FIRST_COUNT), {}, 0, ARGV
for _, bucket in ipairs(buckets) do
  local first, last = bucket.first, bucket.last
  local in_one, in_other = read_entries(bucket.hashes[1], first, last), read_entries(bucket.hashes[2], first, last)
  local writes, size = {}, 0
  for i = 1, last - first + 1 do
    local one, other = in_one[i], in_other[i]
    if one and holds[one] or other and holds[other] then
      flags[checked + i] = '0'
    else
      flags[checked + i] = '1'
      writes[size + 1], writes[size + 2], size = digests[first + i - 1], new_entry, size + 2
    end
  end
  bucket.writes, checked = writes, checked + last - first + 1
end

local reply = {OK, now, table.concat(flags)}
save_receipt(reply)
for _, bucket in ipairs(buckets) do
  if #bucket.writes > 0 then
    add_entries(bucket, bucket.writes, window)
  end
end
return reply
