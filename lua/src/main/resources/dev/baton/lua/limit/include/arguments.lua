-- What a script's header calls "the limits". Its arguments after the envelope's are:
--
--   the number of limits
--   for each limit: its algorithm, amount, period and capacity
--   the place, and the number of turns: see `limit/include/turns`
--   for each calendar window: its next two boundaries
--
-- The keys that a header calls "the subject's" are one for each limit, one for each turn, and the block.
-- @include include/envelope

-- Algorithms. Any other text is a calendar window.
local TOKEN_BUCKET = 'b'
local SLIDING_WINDOW = 's'
local FIXED_WINDOW = 'f'

local ARGUMENTS_PER_LIMIT = 4

local function limit_count(arguments)
  return arguments[FIRST_ARGUMENT] + 0
end

-- Returns the algorithm, amount, period and capacity of a limit, counting from 1.
local function limit_settings(arguments, index)
  local at = FIRST_ARGUMENT + 1 + ARGUMENTS_PER_LIMIT * (index - 1)
  return arguments[at], arguments[at + 1] + 0, arguments[at + 2] + 0, arguments[at + 3] + 0
end

-- Returns the index of the place, given the number of limits.
local function place_index(count)
  return FIRST_ARGUMENT + 1 + ARGUMENTS_PER_LIMIT * count
end

-- Returns the index of the block among the subject's keys, of which it is the last.
local function block_index(arguments)
  local count = limit_count(arguments)
  return count + arguments[place_index(count) + 1] + 1
end

-- Returns the index of the first argument behind the limits.
local function index_after_limits(arguments)
  local count = limit_count(arguments)
  local at = place_index(count) + 2
  for index = 1, count do
    local algorithm = limit_settings(arguments, index)
    if algorithm ~= TOKEN_BUCKET and algorithm ~= SLIDING_WINDOW and algorithm ~= FIXED_WINDOW then
      at = at + 2
    end
  end
  return at
end
