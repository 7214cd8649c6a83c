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

local amount = ARGV[4 * i + 2] + 0
local since, earned
used, since, earned = read_usage(key)
local at = math.max(now, since)
if used > 0 then
  local refill, part = multiply_divide(amount, at - since, period)
  used, earned = used - refill, earned + part
  if earned >= period then
    used, earned = used - 1, earned - period
  end
end
if used <= 0 then
  used, earned = 0, 0
end
-- What a larger limit has used is forgotten when its key expires, and no sooner for a call with this one.
local forgotten = used > capacity and now + (redis.call('PTTL', key) + 1) * 1000

function wait(lacking)
  local whole, part = multiply_divide(period, lacking, amount)
  return math.min(at + whole + math.ceil((part - earned) / amount), forgotten or math.huge) - now
end

function charge(permits)
  local span = capacity > amount and multiply_divide(period, capacity, amount) + 1 or period
  write_usage(key, used + permits, at, earned, forgotten or at + span)
end
