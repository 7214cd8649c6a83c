-- A string: the permits used, and when the window ends.
-- @include include/fields
-- @include include/numbers

local function fixed_window(key, next_ends)
  local used, ends = fields(redis.call('GET', key) or '0 0', '^(%d+) (%d+)$')
  used, ends = tonumber(used), tonumber(ends)
  if ends <= now then
    used, ends = 0, next_ends
  end

  local function wait()
    return ends - now
  end

  local function charge(permits)
    redis.call('SET', key, string.format('%d %d', used + permits, ends), 'PXAT', int(math.ceil(ends / 1000)))
  end

  return used, wait, charge
end
