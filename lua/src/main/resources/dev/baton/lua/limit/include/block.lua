-- A block denies all of a subject's requests, whatever its limits have left. Its key holds the time when it ends.
-- @include include/values
-- @include limit/include/limits

-- Returns for how much longer a subject is blocked, given what its key holds. It is not positive if there is no block.
local function block_left(stored, now)
  return stored and stored - now or 0
end

local function write_block(key, ends)
  redis.call('SET', key, digits(ends), 'PXAT', digits(math.ceil(ends / 1000)))
end

-- Returns the verdict on a request of a subject that may be blocked, given that of its limits. During a block it is
-- the whole wait, made negative.
local function with_block(verdict, blocked_for)
  return blocked_for > 0 and -math.max(blocked_for, math.floor(verdict / MOST_LIMITS)) or verdict
end

-- Returns the wait that a verdict asks for.
local function wait_of(verdict)
  return verdict < 0 and -verdict or math.floor(verdict / MOST_LIMITS)
end

local function with_longer_wait(verdict, more)
  return verdict < 0 and verdict - more or verdict + more * MOST_LIMITS
end
