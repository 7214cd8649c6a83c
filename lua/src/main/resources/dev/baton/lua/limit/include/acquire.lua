-- Decides a subject's entries, each of which asks for the same number of permits of every limit. The entries are
-- arguments[first] to arguments[last]. Nothing here writes, since the receipt must be saved first.
-- @include limit/include/block
-- @include limit/include/limits
-- @include limit/include/turns
-- @include limit/include/usage

-- 2 ^ 52. Below it, the products in `allow_from_bucket` and their sums are exact.
local SMALL_BUCKET = 4503599627370496

-- How many values an answer for one limit has ahead of its verdicts.
local VALUES_BEFORE_VERDICTS = 3

-- The usual case: one token bucket that has room for all the entries. This does what `token_bucket` would, with simpler
-- arithmetic and without making the functions of all the algorithms.
--
-- Puts its answer in the reply from index `at` on, and returns the usage to store. In any other case it returns
-- nothing, and leaves the reply as it is.
local function allow_from_bucket(reply, at, stored, amount, period, capacity, arguments, first, last, now)
  local used, since, earned = parse_usage(stored)
  if used <= capacity and since <= now and capacity * period < SMALL_BUCKET then
    -- What the bucket lacks, in units of 1/period of a permit.
    local lacking = used * period - earned - amount * (now - since)
    lacking = lacking > 0 and lacking or 0
    earned = -lacking % period
    used = (lacking + earned) / period

    local free, charged = capacity - used, 0
    for i = first, last do
      charged = charged + arguments[i]
    end
    if charged <= free then
      reply[at], reply[at + 1], reply[at + 2] = CHARGED, free, math.ceil((lacking + charged * period) / amount)
      for i = at + VALUES_BEFORE_VERDICTS, at + VALUES_BEFORE_VERDICTS + last - first do
        reply[i] = ALLOWED
      end
      used = used + charged
      return format_usage(used, now, earned)
    end
  end
end

-- Returns the expiry, as SET takes it, of the usage that `allow_from_bucket` gives.
local function small_bucket_expiry(amount, period, capacity, now)
  return format_expiry(now + (capacity > amount and math.floor(period * capacity / amount) + 1 or period))
end

-- Any case. Puts its answer in the reply from index `at` on, and returns the permits to charge to each limit.
local function decide_entries(reply, at, limits, blocked_for, turns, arguments, first, last)
  local count, least_free = #limits, blocked_for > 0 and 0 or math.huge
  reply[at] = NOTHING_CHARGED
  for index = 1, count do
    local free = limits[index].free
    least_free = free < least_free and free or least_free
    reply[at + 2 * index - 1], reply[at + 2 * index] = free, 0
  end

  local charged, denials, first_verdict = 0, {}, at + 2 * count + 1
  for i = first, last do
    local wanted, verdict = charged + arguments[i], ALLOWED
    if wanted <= least_free then
      charged, reply[at] = wanted, CHARGED
    else
      verdict = denials[wanted] or with_block(verdict_on(limits, wanted), blocked_for)
      denials[wanted] = verdict
    end
    reply[first_verdict + i - first] = verdict
  end

  -- Moving the usage here could only raise it. So a denial is right without a move, and a denied subject stores no
  -- turns.
  if turns and charged > 0 then
    reply[at] = COUNTED_ELSEWHERE
    for i = #reply, at + 1, -1 do
      reply[i] = turns[i - at]
    end
    return 0
  end

  for index = 1, count do
    reply[at + 2 * index] = time_until_unused(limits[index], charged)
  end
  return charged
end

local function charge_each(limits, permits)
  for index = 1, #limits do
    limits[index].charge(permits)
  end
end

-- Returns whether an MGET of the first keys has read every one that exists. It gives nothing for one of another type.
local function has_read_all(keys, stored)
  local strings = 0
  for i = 1, #stored do
    strings = strings + (stored[i] and 1 or 0)
  end
  return redis.call('EXISTS', unpack(keys, 1, #stored)) == strings
end
