-- Changes to a hash that wait until the whole batch is checked, since Redis does not roll back. Each field is read
-- once, as a *row*: a table that the script changes in place.

-- `parse` makes a row of a field's value, or of false if there is none. `format` does the opposite.
local function pending_hash(key, parse, format)
  return {key = key, parse = parse, format = format, rows = {}, stored = {}}
end

local function hash_row(hash, field)
  local row = hash.rows[field]
  if not row then
    local stored = redis.call('HGET', hash.key, field)
    row = hash.parse(stored)
    -- `rows` also lists the fields, so that they are saved in the order in which they were read.
    hash.rows[field], hash.rows[#hash.rows + 1], hash.stored[field] = row, field, stored
  end
  return row
end

-- One command sets all the rows, of which a script's bound on its work leaves far fewer than `unpack` can take.
local function save_hash(hash)
  local changes, size = {}, 0
  for i = 1, #hash.rows do
    local field = hash.rows[i]
    local value = hash.format(hash.rows[field]) or false
    if value and value ~= hash.stored[field] then
      changes[size + 1], changes[size + 2], size = field, value, size + 2
    elseif value ~= hash.stored[field] then
      redis.call('HDEL', hash.key, field)
    end
  end
  if size > 0 then
    redis.call('HSET', hash.key, unpack(changes))
  end
end
