-- A message's `error` is a reason, and perhaps a separator and a stack trace. The stack trace follows the last
-- separator, so a reason may have separators of its own.
-- @include queue/include/record
local STACK_SEPARATOR = '\30'

-- Returns the reason, and the stack trace or ''.
local function split_failure(failure)
  local reason, stack_trace = string.match(failure, '^(.*)' .. STACK_SEPARATOR .. '(.*)$')
  return reason or failure, stack_trace or ''
end

local function join_failure(reason, stack_trace)
  local needs_separator = stack_trace ~= '' or string.find(reason, STACK_SEPARATOR, 1, true)
  return needs_separator and reason .. STACK_SEPARATOR .. stack_trace or reason
end

local function without_stack_trace(failure)
  local reason = split_failure(failure)
  return join_failure(reason, '')
end

-- Has a dead letter go by its number from now on, and says so in its reason. The caller passes its id on.
local function rename_dead_letter(queue, message)
  local reason, stack_trace = split_failure(message.error)
  message.error = join_failure(reason .. ' (a later message has its id, "' .. message.id .. '")', stack_trace)
  message.id = ''
  write_message(queue, message)
end
