-- A bulk deduplicator spreads its keys' digests over buckets. A bucket is two hashes from a digest to
-- "<expiry in milliseconds> <claim>". Entries are written to the hash that lives longer. Once all in the other have
-- expired, it is emptied and the two change roles. So nothing ever looks for expired entries, and they stay for one
-- more window at most.
-- @include include/values

-- A hash outlives its last entry by this many milliseconds. A bucket in use is then dropped by UNLINK, which does not
-- hold the server up as a large key's expiry does.
local HASH_GRACE = 60e3

-- The server keeps a hash of a few hundred short entries as a list, in which a look-up takes many times as long. So
-- each hash starts with one field that is too long for that.
local PADDING_BYTES = 65

local function format_entry(expiry, claim)
  return string.format('%d %s', expiry, claim)
end

-- Returns the expiry and the claim.
local function parse_entry(entry)
  local expiry, claim = string.match(entry, '^(%d+) (%S+)$')
  if not expiry then
    error(FOREIGN_VALUE, 0)
  end
  return expiry + 0, claim
end

-- Returns the call's buckets, each with its two hashes and the indexes of its first and last digest. The keys are the
-- hashes and then the receipt. From `first_count` on, the arguments are how many digests each bucket has, and
-- then those.
local function read_buckets(keys, arguments, first_count)
  local buckets, count = {}, (#keys - 1) / 2
  local first = first_count + count
  for i = 1, count do
    local last = first + arguments[first_count + i - 1] - 1
    buckets[i] = {hashes = {keys[2 * i - 1], keys[2 * i]}, first = first, last = last}
    first = last + 1
  end
  return buckets
end

-- Writes entries that last for `window`, given as digests and entries in turn.
local function add_entries(bucket, fields, window)
  local hash, other = bucket.hashes[1], bucket.hashes[2]
  local life, other_life = redis.call('PTTL', hash), redis.call('PTTL', other)
  if life < other_life then
    hash, other, life, other_life = other, hash, other_life, life
  end
  if other_life < HASH_GRACE then
    redis.call('UNLINK', other)
    redis.call('HSET', other, '', string.rep(' ', PADDING_BYTES))
    hash, life = other, 0
  end
  redis.call('HSET', hash, unpack(fields))
  if life < window + HASH_GRACE then
    redis.call('PEXPIRE', hash, window + HASH_GRACE)
  end
end
