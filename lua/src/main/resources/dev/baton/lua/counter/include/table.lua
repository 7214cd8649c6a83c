-- Returns a function that gives a hash's rows by field, and one that saves them. A row is read once and then changed in
-- place, so that nothing is written until all entries are checked. `format` returns nil for a row that is to go.
local function table_of(key, parse, format)
  local rows, stored, names = {}, {}, {}
  local function row(name)
    if not rows[name] then
      stored[name] = redis.call('HGET', key, name)
      rows[name], names[#names + 1] = parse(stored[name]), name
    end
    return rows[name]
  end
  local function save()
    for _, name in ipairs(names) do
      local value = format(rows[name]) or false
      if value and value ~= stored[name] then
        redis.call('HSET', key, name, value)
      elseif value ~= stored[name] then
        redis.call('HDEL', key, name)
      end
    end
  end
  return row, save
end
