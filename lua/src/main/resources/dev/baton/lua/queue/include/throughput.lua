-- Counts how a queue's attempts have ended, in each *interval* of ten seconds of the last hour. An interval is known by
-- its number since the epoch. The hash `throughput` has a field "<kind><interval>" for each count that is not 0.
--
-- Version 0.1 neither reads nor writes the key, so counting does not upgrade a queue.
-- @include include/values
local COMPLETED = 'c'
local FAILED = 'f'

local INTERVAL_MILLIS = 10000
local INTERVALS_KEPT = 361
-- The field with the first interval that has not been removed.
local OLDEST_INTERVAL = 'oldest'

local function interval_at(millis)
  return math.floor(millis / INTERVAL_MILLIS)
end

-- Removes the intervals that are over an hour old, and has the key expire when this one will be.
-- @seldom
local function begin_interval(queue, interval)
  local oldest = interval - INTERVALS_KEPT + 1
  local oldest_before = tonumber(redis.call('HGET', queue.throughput, OLDEST_INTERVAL)) or oldest
  local fields = {}
  for old = oldest_before, math.min(oldest, oldest_before + INTERVALS_KEPT) - 1 do
    append(fields, COMPLETED .. digits(old), FAILED .. digits(old))
  end
  if fields[1] then
    redis.call('HDEL', queue.throughput, unpack(fields))
  end
  redis.call('HSET', queue.throughput, OLDEST_INTERVAL, digits(oldest))
  redis.call('PEXPIREAT', queue.throughput, digits((interval + INTERVALS_KEPT) * INTERVAL_MILLIS))
end

-- Adds to the count of COMPLETED or FAILED attempts. The script must have made its first write, a removal, so that this
-- works when memory is full. A key of the wrong type loses the count, since no figure is worth a failed settlement.
local function count_attempts(queue, kind, count)
  if count > 0 then
    local interval = interval_at(queue.millis)
    if redis.pcall('HINCRBY', queue.throughput, string.format('%s%d', kind, interval), digits(count)) == count then
      begin_interval(queue, interval)
    end
  end
end
