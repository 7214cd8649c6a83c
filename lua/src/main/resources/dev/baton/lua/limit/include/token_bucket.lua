-- The usage's remainder is the part of the next refill that had been earned at its time, in 1/period.

-- Returns the quotient and remainder of a * b / divisor, exactly, though the product may be too large for a double.
local function multiply_divide(a, b, divisor)
  if a * b < 2 ^ 53 then
    local remainder = math.fmod(a * b, divisor)
    return (a * b - remainder) / divisor, remainder
  end
  local odd = math.fmod(b, 2)
  local quotient, remainder = multiply_divide(a, (b - odd) / 2, divisor)
  local sum = 2 * remainder + odd * a
  remainder = math.fmod(sum, divisor)
  return 2 * quotient + (sum - remainder) / divisor, remainder
end

local function token_bucket(key, amount, period, capacity)
  local used, since, earned = read_usage(key)
  -- After this long without a charge the bucket is full, whatever amount it was drawn on with.
  local span = capacity > amount and multiply_divide(period, capacity, amount) + 1 or period
  local at = math.max(now, since)
  if at - since < span then
    local refill, part = multiply_divide(amount, at - since, period)
    used, earned = used - refill, earned + part
    if earned >= period then
      used, earned = used - 1, earned - period
    end
  end
  if used <= 0 or at - since >= span then
    used, earned = 0, 0
  end

  local function wait(lacking, charged)
    local whole, part = multiply_divide(period, math.min(lacking, math.max(amount, capacity) + 1), amount)
    local refilled = at + whole + math.ceil((part - earned) / amount)
    return math.min(refilled, (charged > 0 and at or since) + span) - now
  end

  local function charge(permits)
    write_usage(key, used + permits, at, earned, at + span)
  end

  return used, wait, charge
end
