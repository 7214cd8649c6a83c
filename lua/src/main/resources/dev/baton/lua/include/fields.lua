local function matched(first, ...)
  if not first then
    error('WRONGTYPE A key holds a value that Baton did not write', 0)
  end
  return first, ...
end

-- Returns the captures of a stored value. Another program's value is an error, like a key of the wrong type.
local function fields(value, pattern)
  return matched(string.match(value, pattern))
end
