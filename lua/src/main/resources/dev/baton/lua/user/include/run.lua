-- Runs an application's script inside the envelope.
-- @include include/envelope
-- @include user/include/result
local LINE_NUMBER = 'user_script: ?%d+:'

-- Returns an error's text with its line number. A command's error has none, but error() puts in front of a message
-- that of the function at a given level of the stack. The application's script is at one of the levels tried here.
local function with_line_number(failure)
  local text = type(failure) == 'table' and failure.err or tostring(failure)
  for level = 3, 5 do
    local place = select(2, pcall(error, '', level))
    if string.find(place, LINE_NUMBER) and not string.find(text, LINE_NUMBER) then
      text = place .. text
    end
  end
  return text
end

-- Leaves in `list` only the values from `first` to `last`. Returns all that it had.
local function narrow(list, first, last)
  local whole = {}
  for i = 1, #list do
    whole[i] = list[i]
  end
  for i = 1, #whole do
    list[i] = first + i - 1 <= last and whole[first + i - 1] or nil
  end
  return whole
end

local function restore(list, whole)
  for key in next, list do
    list[key] = nil
  end
  for i = 1, #whole do
    list[i] = whole[i]
  end
end

-- Calls `script`, and returns the whole reply. `keys` and `arguments` are the globals, which the script may reach
-- through _G and may change. So while it runs they hold only its first `key_count` keys and its own arguments.
local function run_script(script, keys, key_count, arguments, absent_key, now)
  local all_keys, all_arguments = narrow(keys, 1, key_count), narrow(arguments, FIRST_ARGUMENT, #arguments)
  local reply = {OK, now}
  local ok, result = xpcall(function()
    return (script(keys, arguments))
  end, with_line_number)
  if ok then
    ok, result = pcall(flatten, reply, result, absent_key, 0)
  end
  restore(keys, all_keys)
  restore(arguments, all_arguments)
  return ok and reply or {OK, now, ERROR, tostring(result)}
end
