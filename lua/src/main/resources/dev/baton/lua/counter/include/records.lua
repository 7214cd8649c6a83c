-- A record is a string under a key of its own, which expires. Changes wait here until all entries are checked.
local records, changed_records = {}, {}

local function read_record(key)
  return records[key] or redis.call('GET', key)
end

local function write_record(key, value)
  if not records[key] then
    changed_records[#changed_records + 1] = key
  end
  records[key] = value
end

local function save_records(millis)
  for _, key in ipairs(changed_records) do
    redis.call('SET', key, records[key], 'PX', millis)
  end
end
