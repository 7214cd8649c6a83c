-- Where a subject's usage of a limit is counted.
--
-- There are two *places*, which may be on different servers: 0 for a limiter with no shared limit, and 1 for a limiter
-- with one. The *turn* is a number that rises each time the usage moves. Each place stores the latest turn that it
-- knows, or nothing for 0, and counts the usage only while that is even for place 0 and odd for place 1. Only the place
-- whose turn it is starts the next. So the two never count at once, and anyone can finish a move that was cut short.
-- @include limit/include/arguments

-- Starts the reply of a call that has come to the wrong place. The turns follow.
local COUNTED_ELSEWHERE = 2

local function read_turn(key)
  return (redis.call('GET', key) or 0) + 0
end

local function write_turn(key, turn, lifetime_millis)
  redis.call('SET', key, string.format('%d', turn), 'PX', lifetime_millis)
end

local function is_turn_of(place, turn)
  return turn % 2 == place
end

-- Returns the call's turns, or false if all of them are this place's. They follow index `before` of `stored`, which is
-- what an MGET gave.
local function turns_if_elsewhere(stored, before, arguments)
  local count = limit_count(arguments)
  local at = place_index(count)
  local place, turns, is_elsewhere = arguments[at] + 0, {}, false
  for i = 1, arguments[at + 1] + 0 do
    turns[i] = (stored[before + i] or 0) + 0
    is_elsewhere = is_elsewhere or not is_turn_of(place, turns[i])
  end
  return is_elsewhere and turns
end

-- The same, for a script that has not read its keys yet.
local function read_turns_if_elsewhere(keys, arguments)
  local first, last = limit_count(arguments) + 1, block_index(arguments) - 1
  return first <= last and turns_if_elsewhere(redis.call('MGET', unpack(keys, first, last)), 0, arguments)
end
