/* NVRTC compiles C++. This lets a model use the keywords of C, and names that only C++ reserves. */
#define restrict __restrict__
#define register
#define _Bool bool
#define _Alignof alignof
#define _Static_assert static_assert

#define catch shoal_user_catch
#define class shoal_user_class
#define concept shoal_user_concept
#define constexpr shoal_user_constexpr
#define decltype shoal_user_decltype
#define delete shoal_user_delete
#define explicit shoal_user_explicit
#define export shoal_user_export
#define friend shoal_user_friend
#define mutable shoal_user_mutable
#define namespace shoal_user_namespace
#define new shoal_user_new
#define noexcept shoal_user_noexcept
#define operator shoal_user_operator
#define private shoal_user_private
#define protected shoal_user_protected
#define public shoal_user_public
#define requires shoal_user_requires
#define template shoal_user_template
#define this shoal_user_this
#define throw shoal_user_throw
#define try shoal_user_try
#define typeid shoal_user_typeid
#define typename shoal_user_typename
#define using shoal_user_using
#define virtual shoal_user_virtual
