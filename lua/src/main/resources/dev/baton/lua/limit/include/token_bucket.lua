-- A token bucket gets `amount` permits back in each `period`, evenly. Its usage has the time of the last charge, and as
-- its remainder the part of the next permit that had come back by then, in units of 1/period.
-- @include limit/include/usage

-- 2 ^ 53. A double holds every integer below it.
local EXACT_BELOW = 9007199254740992

-- Ten years. No debt outlasts that.
local LONGEST_DEBT = 315619200e6

-- Returns the quotient and remainder of a * b / divisor, exactly, though the product may be too large for a double.
local function multiply_divide(a, b, divisor)
  if a * b < EXACT_BELOW then
    local remainder = math.fmod(a * b, divisor)
    return (a * b - remainder) / divisor, remainder
  end
  local odd = math.fmod(b, 2)
  local quotient, remainder = multiply_divide(a, (b - odd) / 2, divisor)
  local sum = 2 * remainder + odd * a
  remainder = math.fmod(sum, divisor)
  return 2 * quotient + (sum - remainder) / divisor, remainder
end

-- Returns what `limit/include/limits` asks of an algorithm.
local function token_bucket(key, stored, amount, period, capacity, now)
  local used, since, earned = parse_usage(stored or redis.call('GET', key))
  local time = math.max(now, since)
  if used > 0 then
    local refill, part = multiply_divide(amount, time - since, period)
    used, earned = used - refill, earned + part
    if earned >= period then
      used, earned = used - 1, earned - period
    end
  end
  if used <= 0 then
    used, earned = 0, 0
  end
  -- Usage above the capacity is a debt, or was charged under a larger limit. It ends when its key expires.
  local kept_expiry = used > capacity and now + (redis.call('PTTL', key) + 1) * 1000

  local function wait(permits)
    local whole, part = multiply_divide(period, permits, amount)
    return math.min(time + whole + math.ceil((part - earned) / amount), kept_expiry or math.huge) - now
  end

  -- `less_earned` is a part of a permit, in units of 1/period, that no longer counts as having come back.
  local function charge(permits, less_earned)
    local expiry = kept_expiry
    if permits > 0 and used + permits > capacity then
      -- A debt's key must last until the bucket is full again.
      local time_to_repay = multiply_divide(period, expiry and permits or used + permits, amount) + 1
      expiry = math.min((expiry or time) + time_to_repay, time + LONGEST_DEBT)
    end
    local time_to_fill = capacity > amount and multiply_divide(period, capacity, amount) + 1 or period
    write_usage(key, used + permits, time, math.max(0, earned - (less_earned or 0)), expiry or time + time_to_fill)
  end

  return used, wait, charge, time
end

-- Gives back up to `permits` of those that were `reserved` at a time, less what has been refilled since. That came back
-- once already, and others may have taken it. The part of a permit that has come back is not given twice either.
local function give_back_to_bucket(limit, amount, period, reserved, reserved_at, permits)
  local refilled, part = multiply_divide(amount, math.max(0, limit.mark - reserved_at), period)
  local unrefilled = reserved - refilled
  if permits < unrefilled then
    limit.charge(-permits)
  elseif unrefilled > 0 then
    limit.charge(-unrefilled, part)
  end
end
