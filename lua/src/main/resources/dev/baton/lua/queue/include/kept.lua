-- What a queue keeps apart from its messages, each for a time: results, unique ids, batches and who waits for a result.
-- An *entry* is a field of the hash `kept` with a list in MessagePack, and its score in `kept_until` is when it ends.
--
-- An entry counts as gone from then on. Later writes and idle polls remove it, and both keys expire with the last.
-- @include include/values

-- The end of an entry that stays until a script removes it.
local UNTIL_REMOVED = 1e13

-- Each write removes more ended entries than it adds.
local TRIMMED_BY_A_WRITE = '4'
local TRIMMED_BY_AN_IDLE_POLL = '100'

-- Returns an entry's values and its end, or nothing if it is gone.
local function read_kept(queue, name)
  local ends = tonumber(redis.call('ZSCORE', queue.kept_until, name))
  local packed = ends and ends > queue.millis and redis.call('HGET', queue.kept, name)
  if packed then
    return cmsgpack.unpack(packed), ends
  end
end

-- It always makes a removal, so a script that starts with it may go on when memory is full. No entry is named ''.
local function trim_kept(queue, most)
  local ended = redis.call('ZRANGEBYSCORE', queue.kept_until, '-inf', digits(queue.millis), 'LIMIT', '0', most)
  redis.call('HDEL', queue.kept, '', unpack(ended))
  if ended[1] then
    redis.call('ZREM', queue.kept_until, unpack(ended))
  end
end

-- @seldom
local function trim_kept_while_idle(queue)
  if redis.call('EXISTS', queue.kept_until) == 1 then
    trim_kept(queue, TRIMMED_BY_AN_IDLE_POLL)
  end
end

local function expire_with_last_entry(queue)
  local last = tonumber(redis.call('ZRANGE', queue.kept_until, '-1', '-1', 'WITHSCORES')[2])
  if last == UNTIL_REMOVED then
    redis.call('PERSIST', queue.kept)
    redis.call('PERSIST', queue.kept_until)
  elseif last and last > queue.millis then
    redis.call('PEXPIREAT', queue.kept, digits(last))
    redis.call('PEXPIREAT', queue.kept_until, digits(last))
  elseif last then
    redis.call('UNLINK', queue.kept, queue.kept_until)
  end
end

-- Changes the values of an entry that is there, and leaves its end.
local function update_kept(queue, name, values)
  redis.call('HSET', queue.kept, name, cmsgpack.pack(values))
end

-- Adds an entry, in place of any with its name.
local function keep(queue, name, values, ends)
  trim_kept(queue, TRIMMED_BY_A_WRITE)
  update_kept(queue, name, values)
  redis.call('ZADD', queue.kept_until, digits(ends), name)
  expire_with_last_entry(queue)
end

-- Moves the end of an entry that is there.
local function keep_until(queue, name, ends)
  redis.call('ZADD', queue.kept_until, digits(ends), name)
  expire_with_last_entry(queue)
end

local function forget_kept(queue, name)
  redis.call('HDEL', queue.kept, name)
  redis.call('ZREM', queue.kept_until, name)
  expire_with_last_entry(queue)
end
