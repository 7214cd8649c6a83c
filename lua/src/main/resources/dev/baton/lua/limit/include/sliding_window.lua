-- A sorted set with an entry for each busy millisecond, scored by its last request. The member is the running total of
-- permits before and after it, so usage is one subtraction however many entries there are.

local WRAP = 4e15

local function entry(rank)
  local found = redis.call('ZRANGE', key, int(rank), int(rank), 'WITHSCORES')
  if not found[1] then
    return 0, 0, 0
  end
  local before, after = fields(found[1], '^(%d+) (%d+)$')
  return tonumber(before), tonumber(after), tonumber(found[2]), found[1]
end

local stale = redis.call('ZCOUNT', key, '-inf', int(now - period))
local last_before, total, last_at, last = entry(-1)
local start = last_at > now - period and entry(stale) or total
local function since_start(running)
  return math.fmod(running - start + WRAP, WRAP)
end
used = since_start(total)
local at = math.max(now, last_at)

function wait(lacking)
  if lacking > used then
    return at + period - now
  elseif lacking == used then
    return last_at + period - now
  end
  local low, high = stale, math.min(stale + lacking, redis.call('ZCARD', key)) - 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if since_start((select(2, entry(middle)))) >= lacking then
      high = middle
    else
      low = middle + 1
    end
  end
  return select(3, entry(low)) + period - now
end

local function refund(permits)
  for _ = 1, 250 do
    local before, after, score, member = entry(-1)
    local left = math.fmod(after - before + WRAP, WRAP) - permits
    if left > 0 then
      redis.call('ZADD', key, int(score), string.format('%d %d', before, math.fmod(before + left, WRAP)))
    end
    redis.call('ZREM', key, member)
    if left >= 0 then
      return
    end
    permits = -left
  end
end

function charge(permits)
  if permits < 0 then
    return refund(-permits)
  end
  local merges = math.floor(at / 1000) == math.floor(last_at / 1000)
  local member = string.format('%d %d', merges and last_before or total, math.fmod(total + permits, WRAP))
  redis.call('ZADD', key, int(at), member)
  if merges then
    redis.call('ZREM', key, last)
  end
  if stale > 0 then
    redis.call('ZREMRANGEBYSCORE', key, '-inf', int(stale > 250 and select(3, entry(249)) or now - period))
  end
  expire_at(key, at + period)
end
