-- A fixed or calendar window gets all its permits back at its end, which is the time in its usage.
-- @include limit/include/usage

-- Returns what `limit/include/limits` asks of an algorithm. `new_end` is the end of a window that starts now.
local function fixed_window(key, stored, new_end, now)
  local used, ends = parse_usage(stored or redis.call('GET', key))
  if ends <= now then
    used, ends = 0, new_end
  end

  local function wait()
    return ends - now
  end

  local function charge(permits)
    write_usage(key, used + permits, ends, 0, ends)
  end

  return used, wait, charge, ends
end
