! Calls the main of main.c, built under the name `run`.
program main
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function run() bind(c)
      import
    end function
  end interface
  if (run() /= 0) error stop
end program
