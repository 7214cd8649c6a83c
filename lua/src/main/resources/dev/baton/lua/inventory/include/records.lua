-- An inventory's strings that expire: closed orders, and what remembers the id of an adjustment or a partial refund.
-- Writes wait until the whole batch is checked, since Redis does not roll back.
--
-- `records` starts as an empty table. It holds the list of the keys to write, and by key each value that is known.
-- @include include/values

local function any_record_exists(keys, first, last)
  return redis.call('EXISTS', unpack(keys, first, last)) > 0
end

-- Reads the keys from `first` to `last`, for `known_record`. Most often none exists, which one command shows.
local function read_records_ahead(records, keys, first, last)
  if any_record_exists(keys, first, last) then
    for i = first, last do
      -- MGET would take a key of another type for a missing one, which would then be overwritten.
      records[keys[i]] = records[keys[i]] or redis.call('GET', keys[i])
    end
  end
end

-- As `get_record`, for a key that has been read ahead.
local function known_record(records, key)
  return records[key]
end

local function get_record(records, key)
  return records[key] or redis.call('GET', key)
end

local function set_record(records, key, value)
  records[#records + 1], records[key] = key, value
end

-- It gives the server the time of expiry, into which that would otherwise convert a lifetime for each key.
local function save_records(records, now, lifetime_millis)
  local expiry = digits(math.ceil(now / 1000) + lifetime_millis)
  for i = 1, #records do
    local record_key = records[i]
    redis.call('SET', record_key, records[record_key], 'PXAT', expiry)
  end
end
