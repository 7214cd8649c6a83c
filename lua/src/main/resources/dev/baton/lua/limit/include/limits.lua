-- A subject's limits, whatever their algorithms. An algorithm reads its key, and returns four things:
--
--   used             the permits in use
--   wait(permits)    the time until so many have come back, counting those that this call takes
--   charge(permits)  writes the usage with so many more, or for one in a string fewer
--   mark             a time by which a charge made now can be found again: the window's end, or that of the charge
-- @include limit/include/arguments
-- @include limit/include/fixed_window
-- @include limit/include/sliding_window
-- @include limit/include/token_bucket

-- A verdict is ALLOWED, or else a wait * MOST_LIMITS + the index, from 0, of the limit that needs that wait.
local ALLOWED = 0
local MOST_LIMITS = 16

-- Ten years. A verdict with a longer wait would not be exact.
local LONGEST_WAIT = 315619200e6

-- What a reply starts with, unless that is COUNTED_ELSEWHERE.
local NOTHING_CHARGED = 0
local CHARGED = 1

-- Returns the limits, each with those four and the permits that are `free`, and the index of the next argument.
-- `stored` is what an MGET of the keys gave, if the script has made one.
local function read_limits(keys, arguments, now, stored)
  local limits, count = {}, limit_count(arguments)
  local at = place_index(count) + 2
  for index = 1, count do
    local algorithm, amount, period, capacity = limit_settings(arguments, index)
    local key, value = keys[index], stored and stored[index]
    local used, wait, charge, mark
    if algorithm == TOKEN_BUCKET then
      used, wait, charge, mark = token_bucket(key, value, amount, period, capacity, now)
    elseif algorithm == SLIDING_WINDOW then
      used, wait, charge, mark = sliding_window(key, period, now)
    elseif algorithm == FIXED_WINDOW then
      used, wait, charge, mark = fixed_window(key, value, now + period, now)
    else
      local boundary, following = arguments[at] + 0, arguments[at + 1] + 0
      at = at + 2
      local ends = boundary > now and boundary or math.max(following, now + 1)
      used, wait, charge, mark = fixed_window(key, value, ends, now)
    end
    limits[index] = {used = used, free = capacity - used, wait = wait, charge = charge, mark = mark}
  end
  return limits, at
end

-- Returns one limit's verdict on `wanted` permits. Of several verdicts, the greatest has the longest wait.
local function verdict_of_limit(limits, index, wanted)
  local limit = limits[index]
  if wanted <= limit.free then
    return ALLOWED
  end
  return math.min(math.max(1, limit.wait(wanted - limit.free)), LONGEST_WAIT) * MOST_LIMITS + index - 1
end

-- Returns the verdict on `wanted` permits of every limit.
local function verdict_on(limits, wanted)
  local verdict = ALLOWED
  for index = 1, #limits do
    verdict = math.max(verdict, verdict_of_limit(limits, index, wanted))
  end
  return verdict
end

-- Returns the time until all of a limit's permits are back, counting those that this call takes.
local function time_until_unused(limit, charged)
  return limit.used + charged > 0 and limit.wait(limit.used + charged) or 0
end
