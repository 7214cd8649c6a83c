-- The usage's time is when the window ends.
local function fixed_window(key, next_ends)
  local used, ends = read_usage(key)
  if ends <= now then
    used, ends = 0, next_ends
  end

  local function wait()
    return ends - now
  end

  local function charge(permits)
    write_usage(key, used + permits, ends, 0, ends)
  end

  return used, wait, charge
end
