-- A *directory* holds texts by name, each until a time of its own, and lists them in the order of their names. A queue
-- has one for its workers, one for its schedules, and one for those who declare them. A limiter has one for its
-- definitions. It is three keys:
--
--   texts  a hash of the texts, by name
--   names  a sorted set of the names that are listed. All have the score 0, so they are in the order of their bytes
--   ends   a sorted set of the names, by when each is forgotten, in milliseconds
-- @include include/values
local DIRECTORY_KEYS = 3
local MOST_FORGOTTEN = '100'

-- Returns the directory whose keys start at `first`. It fails on a key of the wrong type, before anything is written.
local function open_directory(keys, first, now)
  local directory =
    {texts = keys[first], names = keys[first + 1], ends = keys[first + 2], millis = math.floor(now / 1000)}
  redis.call('HLEN', directory.texts)
  redis.call('ZCARD', directory.names)
  redis.call('ZCARD', directory.ends)
  return directory
end

-- Returns when a name is forgotten, or 0 if it has no text.
local function kept_until(directory, name)
  return (redis.call('ZSCORE', directory.ends, name) or 0) + 0
end

-- Returns a name's text, or false if it has none or its time is over.
local function look_up(directory, name)
  return kept_until(directory, name) > directory.millis and redis.call('HGET', directory.texts, name)
end

local function forget_names(directory, names)
  redis.call('HDEL', directory.texts, unpack(names))
  redis.call('ZREM', directory.names, unpack(names))
  redis.call('ZREM', directory.ends, unpack(names))
end

-- Removes some of the names whose time is over.
local function forget_ended(directory)
  local ended =
    redis.call('ZRANGEBYSCORE', directory.ends, '-inf', digits(directory.millis), 'LIMIT', '0', MOST_FORGOTTEN)
  if ended[1] then
    forget_names(directory, ended)
  end
end

-- Removes the names that would be forgotten first, if there are more than `most`.
local function keep_at_most(directory, most)
  local surplus = redis.call('ZCARD', directory.ends) - most
  if surplus > 0 then
    forget_names(directory, redis.call('ZRANGE', directory.ends, '0', digits(surplus - 1)))
  end
end

-- Stores a text until `ends`. One that is not listed can still be looked up.
local function enter_text(directory, name, text, ends, is_listed)
  redis.call('HSET', directory.texts, name, text)
  redis.call('ZADD', directory.ends, digits(ends), name)
  if is_listed then
    redis.call('ZADD', directory.names, '0', name)
  else
    redis.call('ZREM', directory.names, name)
  end
  local last_end = digits(redis.call('ZRANGE', directory.ends, '-1', '-1', 'WITHSCORES')[2] + 0)
  redis.call('PEXPIREAT', directory.texts, last_end)
  redis.call('PEXPIREAT', directory.names, last_end)
  redis.call('PEXPIREAT', directory.ends, last_end)
end

-- Returns a page of up to `most` entries whose names come after `cursor`, each with a `name` and a `text`. Then it
-- returns the cursor of the next page, or '' if there is none.
local function directory_page(directory, cursor, most)
  local names = redis.call('ZRANGEBYLEX', directory.names, '(' .. cursor, '+', 'LIMIT', '0', digits(most + 1))
  local page = {}
  for i = 1, math.min(#names, most) do
    local text = look_up(directory, names[i])
    if text then
      append(page, {name = names[i], text = text})
    end
  end
  return page, #names > most and names[most] or ''
end
